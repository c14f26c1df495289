/* As written for a judge that runs on Windows. */
#include <stdio.h>

int main(void) {
    __int64 a, b;
#ifndef ONLINE_JUDGE
    freopen("in.txt", "r", stdin);
#endif
    while (scanf("%I64d%I64d", &a, &b) == 2 && a + b) {
        __int64 large = a > b ? a : b, small = a + b - large;
        int stan = a == b || large * (large - small) > small * small;
        printf("%s wins \r\n", stan ? "Stan" : "Ollie");
    }
    return 0;
}
