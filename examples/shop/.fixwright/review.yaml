findings:
  - id: SEC-001
    title: A user's name is pasted into SQL
    severity: critical
    location: {file: shop/users.py, line: 2}
    options:
      - label: Pass the name as a parameter
        complexity: low
        edits:
          - old: f"select * from users where name = '{name}'"
            new: '"select * from users where name = ?", (name,)'

  - id: COR-001
    title: An empty cart divides by zero
    severity: high
    location: {file: shop/cart.py, line: 12}
    options:
      - label: Return 0 for an empty cart
        complexity: low
        edits:
          - old: total(prices) / len(prices)
            new: total(prices) / len(prices) if prices else 0
      - label: Raise a clear error
        complexity: medium
        edits:
          - old: "    return total(prices) / len(prices)"
            new: |2-
                  if not prices:
                      raise ValueError("the cart is empty")
                  return total(prices) / len(prices)

  - id: COR-002
    title: The default list is shared between calls
    severity: medium
    location: {file: shop/cart.py, line: 15}
    options:
      - label: Make a new list for each call
        complexity: low
        edits:
          - old: "items=[]):\n"
            new: "items=None):\n    items = [] if items is None else items\n"

  - id: PRF-001
    title: The loop does what a built-in does
    severity: low
    location: {file: shop/cart.py, line: 5, end_line: 8}
    options:
      - label: Use max
        description: This is wrong on purpose, to show a check stopping a fix.
        edits:
          - old: &loop "result = 0\n    for price in prices:\n        result = result + price\n    return result"
            new: return max(prices)
      - label: Use sum
        edits:
          - {old: *loop, new: return sum(prices)}

  - id: MNT-001
    title: os is imported and never used
    severity: low
    location: {file: shop/cart.py, line: 1}
    options:
      - label: Remove the import
        edits:
          - {old: "import os\n\n\n", new: ""}
