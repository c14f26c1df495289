# The closing 0 0 is no case.
import sys

for line in sys.stdin:
    b, a = sorted(map(int, line.split()))
    print("Stan wins" if a == b or a * (a - b) > b * b else "Ollie wins")
