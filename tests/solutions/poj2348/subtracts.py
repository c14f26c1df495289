# Right, but it takes one pile at a time.
while True:
    small, large = sorted(map(int, input().split()))
    if large == 0:
        break
    stan = True
    while True:
        times = 0
        while large >= small:
            large, times = large - small, times + 1
        if large == 0 or times > 1:
            break
        small, large, stan = large, small, not stan
    print("Stan wins" if stan else "Ollie wins")
