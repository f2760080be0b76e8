def total(prices):
    result = 0
    for price in prices:
        result = result + price
    return result


def average(prices):
    return total(prices) / len(prices)
