// Whose turn it is stays as the last case left it.
#include <algorithm>
#include <cstdio>

bool stan = true;

bool wins(int a, int b) {
    if (a == b || a / b > 1) return stan;
    stan = !stan;
    return wins(b, a - b);
}

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
