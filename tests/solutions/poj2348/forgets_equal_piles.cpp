// Equal piles are below the golden ratio, and win all the same.
#include <algorithm>
#include <cstdio>

bool wins(long long a, long long b) { return a * (a - b) > b * b; }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
