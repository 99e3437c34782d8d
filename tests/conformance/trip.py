"""The trip lab's side of the comparison."""

from labs.trip.agui import agui_events
from labs.trip.model import Trip
from statelab.core.runner import play, set_up


def trip_run(params, schedule=()):
    return play(set_up(Trip, params), schedule)


def trip_stream(params):
    return agui_events(trip_run(params))
