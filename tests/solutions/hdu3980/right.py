# As slow as a right solution is likely to be.
for number in range(1, int(input()) + 1):
    n, m = map(int, input().split())
    values = []
    for row in range(n - m + 1):
        left = {values[at] ^ values[row - m - at] for at in range(row - m + 1)}
        values.append(min(set(range(len(left) + 1)) - left))
    wins = n >= m and values[-1] == 0
    print(f"Case #{number}: {'aekdycoin' if wins else 'abcdxyzk'}")
