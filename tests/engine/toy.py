"""A workflow that knows no hire: an order is priced by an agent, awaits its payment, and is shipped."""

from datetime import timedelta

from dayone.durable import AgentStep, Call, Forget, Message, State, TaskKind, Timer, Workflow

UNPAID = TaskKind("unpaid", "accounts", blocks=True)


class Ordered(Message):
    item: str
    address: str = "Home"


class Paid(Message):
    pass


class Moved(Message):
    address: str


class Order(State):
    item: str
    address: str
    price: int | None = None
    is_paid: bool = False
    parcel: str | None = None

    @property
    def stage(self):
        return "shipped" if self.parcel else "paid" if self.is_paid else "ordered"

    def shipped(self, parcel):
        self.parcel = parcel


class Shop(Workflow[Order]):
    """`calls` has every try at shipping, and `fault` is what the next ones raise."""

    name, state, messages = "shop", Order, (Ordered, Paid, Moved)

    def __init__(self, agent=None, **step):
        self.agent, self.step, self.shipping = agent, step, {}
        self.calls, self.fault = [], None

    def apply(self, order, message):
        match message:
            case Paid():
                order.is_paid = True
                order.close_task(UNPAID, "It is paid")
            case Moved():
                order.address = message.address

    def jobs(self, order):
        if self.agent:
            yield AgentStep("price", self.agent, "quote", **self.step)
        if order.is_paid:
            facts = {"address": order.address}
            yield Call(
                "ship", lambda key: self.ship(key, order), order.shipped, **{"facts": facts} | self.shipping
            )
        elif seen := order.done("seen"):
            ask = lambda: order.open_task(UNPAID, "It is unpaid", "Call them.")  # noqa: E731
            yield Timer("deadline", ask, due=seen.at + timedelta(days=7))
        yield Timer("seen")
        if shipped := order.done("ship"):
            yield Forget("forget", due=shipped.at + timedelta(days=90))

    def ship(self, key, order):
        self.calls.append((key, order.address))
        if self.fault:
            raise self.fault
        return f"parcel to {order.address}"
