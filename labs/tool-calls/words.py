"""Each step of a booking tool, in the story's terms."""

from statelab import Move, ProgramStep


def word(step: ProgramStep) -> Move:
    tool, item, price = f"The {step.who.lower()}", step.actor, step.variables["price"]
    left = step.after["budget"]
    match step.operation:
        case "get" | "read" if left < price:
            return step.say("give_up", f"{tool} needs €{price}, sees only €{left}, and gives up.")
        case "get":
            return step.say(
                "check", f"{tool} needs €{price} and sees €{left}, so it calls the shop."
            )
        case "read":
            return step.say("check", f"{tool} needs €{price} and sees €{left}, which is enough.")
        case "put" if step.accepted:
            text = (
                f"{tool} reserves €{price}, which leaves €{left}. Only now does it call the shop."
            )
            return step.say(f"reserve {price}", text)
        case "put":
            text = f"{tool} tries to reserve €{price}. It is refused: the budget has changed."
            return step.say("refused", text)
        case "send":
            unpaid = "" if "seen" in step.variables else " The budget does not show it yet."
            return step.say("booked", f"The shop confirms the {item}, for €{price}.{unpaid}")
        case "update":
            text = f"{tool} subtracts €{price}, which leaves €{left}.".replace("€-", "−€")
            late = " Its check was out of date." if left < 0 else ""
            return step.say(f"spend {price}", text + late)
    verb = "takes" if step.operation == "lock" else "releases"
    holders = set(step.move.touches.holds.values())
    stuck = " Now each tool needs the lock that the other holds." if len(holders) == 2 else ""
    return step.say(step.operation, f"{tool} {verb} the {step.key} lock.{stuck}")
