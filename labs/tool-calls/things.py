"""What a person would see: the wallet, what each tool saw in it, and the bookings."""

from collections.abc import Iterator, Mapping

from statelab import Item, ItemList, Moment, Number, Thing

_NAMES = {"flight": "Flight to Lisbon", "hotel": "Hotel Sol"}


def wallet_and_bookings(prices: Mapping[str, int]) -> list[Thing]:
    words = {tool: f"{_NAMES[tool]}, €{price}" for tool, price in prices.items()}

    def with_the_rest(items: list[Item], now: Moment) -> Iterator[Item]:
        yield from (item._replace(note="booked") for item in items)
        for tool, text in words.items():
            if tool in now.snapshot["bookings"]:
                continue
            if "give_up" in now.actions(tool):
                yield Item(text, note="no money", mark="removed", by=tool)
            elif now.is_last:
                yield Item(text, note="stuck", mark="wrong", by=tool)
            elif now.actions(tool):
                yield Item(text, note="not yet", mark="pending", by=tool)

    flight, hotel = (Number("budget", f"{t.title()} saw", seen_by=t, currency="€") for t in prices)
    return [
        flight,
        Number("budget", "Budget", currency="€"),
        hotel,
        ItemList("bookings", words=words, adjust=with_the_rest),
    ]
