// The larger pile may come second.
#include <algorithm>
#include <cstdio>

bool wins(long long a, long long b) { return a == b || a * (a - b) > b * b; }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(a, b) ? "Stan wins" : "Ollie wins");
    }
}
