# The mistake: each guess rules out only one number.
for guess in range(1, int(input()) + 1):
    print(guess, flush=True)
    if input() == "correct":
        break
