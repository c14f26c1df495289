// 2 * b overflows.
#include <algorithm>
#include <cstdio>

bool wins(int a, int b) { return a % b == 0 || a >= 2 * b || !wins(b, a - b); }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
