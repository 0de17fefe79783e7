tile[13]

1 <= tile <= 9
tile repeats at most 4 times
