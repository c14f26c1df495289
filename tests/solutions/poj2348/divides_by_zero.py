# It looks one step past the end.
def wins(a, b):
    return a // b > 1 or not wins(b, a - b)


while (piles := sorted(map(int, input().split()), reverse=True)) != [0, 0]:
    print("Stan wins" if wins(*piles) else "Ollie wins")
