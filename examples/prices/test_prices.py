import unittest

import prices


class PricesTest(unittest.TestCase):
    def test_parse(self):
        self.assertIsNone(prices.parse("oops"))

    def test_money(self):
        self.assertEqual(prices.Money("1.5") * 2, 3)
