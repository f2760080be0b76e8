import os


def total(prices):
    result = 0
    for price in prices:
        result = result + price
    return result


def mean_price(prices):
    return total(prices) / len(prices)


def add_item(item, items=[]):
    items.append(item)
    return items
