import sys


def main() -> None:
    numbers = list(map(int, sys.stdin.read().split()))
    print(len(numbers))


main()
