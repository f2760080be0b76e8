def find_user(database, name):
    return database.execute(f"select * from users where name = '{name}'").fetchone()
