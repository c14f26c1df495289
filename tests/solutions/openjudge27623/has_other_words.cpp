// Written for POJ 2348.
#include <algorithm>
#include <cstdio>

bool wins(int a, int b) { return a == b || a / b > 1 || !wins(b, a - b); }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
