"""A problem with several right answers."""

PAGE = """## Input

The only line contains an integer $n$ ($2 \\le n \\le 60$).

## Output

Print two integers above 1 whose product is $n$, or -1 if there are none.
If there are several answers, print any of them.

## Sample Input 1

```
12
```

## Sample Output 1

```
2 6
```
"""
LEAST = """n = int(input())
found = [a for a in range(2, n) if n % a == 0]
print(*([found[0], n // found[0]] if found else [-1]))
"""
GREATEST = LEAST.replace("[0]", "[-1]")
REFUSES_SQUARES = LEAST.replace("n % a == 0", "n % a == 0 and a * a < n")
SPLITS_PRIMES = LEAST.replace("[-1]", "[1, n]")
WRONG_PRODUCT = LEAST.replace("n // found[0]", "n // found[0] + (n > 20)")
CHECK = """def check(input, output, answer):
    n = int(input)
    if all(n % a for a in range(2, n)):
        assert output.split() == ["-1"]
        return
    a, b = map(int, output.split())
    assert a * b == n and a > 1 and b > 1, "not a factorisation"
"""
FILES = {
    "page.md": PAGE,
    "least.py": LEAST,
    "greatest.py": GREATEST,
    "squares.py": REFUSES_SQUARES,
    "primes.py": SPLITS_PRIMES,
    "product.py": WRONG_PRODUCT,
}
