"""Phones and the room's screen: a front end for each browser, all in the serving process.

    service -> listener -> site -> page_link  ~ WebSocket ~  page/ (it only draws)
                            `-> guests -> guest -> views/
                                            `-> backend -> a `Session` of its own

Only `service` and `limits` are imported before somebody asks for phones.
"""
