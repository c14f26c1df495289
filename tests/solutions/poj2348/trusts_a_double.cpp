// A double cannot tell the longest runs from the golden ratio.
#include <algorithm>
#include <cstdio>

bool wins(int a, int b) { return a == b || 1.0 * a / b > 1.6180339887498949; }

int main() {
    int a, b;
    while (scanf("%d %d", &a, &b) == 2 && a) {
        puts(wins(std::max(a, b), std::min(a, b)) ? "Stan wins" : "Ollie wins");
    }
}
