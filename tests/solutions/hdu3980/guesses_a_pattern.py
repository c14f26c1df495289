# Taking turns to paint side by side is not the best play.
for number in range(1, int(input()) + 1):
    n, m = map(int, input().split())
    print(f"Case #{number}: {'aekdycoin' if n // m % 2 else 'abcdxyzk'}")
