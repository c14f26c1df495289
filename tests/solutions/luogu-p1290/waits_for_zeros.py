# This problem's input has a count, and no closing 0 0.
input()
while (piles := sorted(map(int, input().split()))) != [0, 0]:
    b, a = piles
    print("Stan wins" if a == b or a * (a - b) > b * b else "Ollie wins")
