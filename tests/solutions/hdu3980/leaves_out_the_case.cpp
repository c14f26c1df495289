// Right, but for the beginning of each line.
#include <cstdio>
#include <cstring>

int known[1001];

int value(int row, int m) {
    if (known[row] >= 0) return known[row];
    bool left[1024] = {};
    for (int at = 0; at + m <= row; at++) left[value(at, m) ^ value(row - m - at, m)] = true;
    int least = 0;
    while (left[least]) least++;
    return known[row] = least;
}

int main() {
    int count, n, m;
    scanf("%d", &count);
    for (int number = 1; number <= count; number++) {
        scanf("%d %d", &n, &m);
        memset(known, -1, sizeof known);
        bool wins = n >= m && value(n - m, m) == 0;
        printf("%s\n", wins ? "aekdycoin" : "abcdxyzk");
    }
}
