import sqlite3
import unittest

from shop import cart, users


class ShopTest(unittest.TestCase):
    def test_mean_price(self):
        self.assertEqual(cart.mean_price([2, 4]), 3)

    def test_find_user(self):
        database = sqlite3.connect(":memory:")
        database.execute("create table users as select 'ada' as name")
        self.assertEqual(users.find_user(database, "ada"), ("ada",))
