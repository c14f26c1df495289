// The exact test, in too small a type.
#include <algorithm>
#include <cstdio>

bool wins(unsigned a, unsigned b) { return a == b || a * (a - b) > b * b; }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
