"""Games of state machines to save in mid-play.

Under release 0.1.0, `write_fixture` wrote format-1/machines.pickle.z: each save, with how that release played
on from it. The saves name these classes, so their names must stay.
"""

import pickle
import zlib
from enum import Enum
from pathlib import Path

import pathfind as pf

FIXTURE = Path(__file__).with_name("format-1") / "machines.pickle.z"
ENTRIES = "game", "chart", "turn", "scheduler", "hosted", "menus", "brain", "state"


class Mood(Enum):
    CALM = 1
    GONE = 2


class Brain(pf.Machine):
    pass


class Script(pf.Chart):
    pass


class Token(pf.Turn):
    pass


class Screens(pf.Stack):
    pass


class Director(pf.Scheduler):
    pass


class Rest(pf.State):
    def __init__(self, game):
        super().__init__("rest", duration=Boss.nap, then="choose", grace=0.2, exit=self.woke)
        vars(self)["game"] = game

    def woke(self, boss):
        self.game.log.append((boss.name, "woke"))


class Boss:
    def __init__(self, game, name):
        self.game, self.name, self.health = game, name, 10.0
        self.brain = Brain(game.chart, self, turn=game.turn, scales={"windup": 0.7, Mood.CALM: 1.5})
        self.brain.badge = name
        self.brain.listen(self.report)

    def report(self, owner, old, new):
        self.game.log.append((self.name, str(new)))

    def bleed(self, dt):
        self.health -= dt

    def strength(self):
        return self.health

    def spent(self):
        return self.health < 7.5

    def nap(self):
        return self.health / 21


class Game:
    """Full of cycles: even the chart's callbacks lead back to the machines that run it."""

    def __init__(self):
        self.game, self.log, self.frame = self, [], 0
        self.turn, self.scheduler, self.state = Token(), Director(), Rest(self)
        moves = pf.Pattern(
            ["slam", "rest"], by=Boss.strength, phases={9: ["slam"]}, on_phase="sulk", substitute="rest"
        )
        self.chart = Script(
            pf.State("choose", then=moves),
            pf.State(
                "slam",
                pf.State("raise", duration=0.9, tags="windup", then=pf.Go("hit", action=self.note)),
                pf.State("hit", duration=0.31, update=Boss.bleed, then="choose"),
                turn=True,
                cooldown=1.3,
            ),
            self.state,
            pf.State(Mood.CALM, duration=0.2, tags=Mood.CALM, then="choose"),
            pf.State(Mood.GONE, final=True),
            on={27: pf.Go("sulk", duration=0.4, urgent=True), "covered": None, "uncovered": self.note},
            when=(Boss.spent, Mood.GONE),
            initial="rest",
            aliases={"sulk": Mood.CALM},
            fallback="rest",
        )
        self.bosses = [Boss(self, name) for name in "abcd"]
        self.brain = self.scheduler.add(self.bosses[0].brain)
        self.scheduler.add(self.bosses[1].brain)
        self.hosted = self.scheduler.add(pf.Stack(self.bosses[2].brain))
        self.hosted.push(self.screen("cutscene", 3))
        # Once the pause is over, the boss below is updated after the clock above.
        self.menus = Screens(self.bosses[3].brain, self.screen("pause", 1))
        self.menus.push(self.screen("clock", 9), overlay=True, pause=False)
        self.unstarted = self.screen("credits", 1)
        for each in self.turn, self.scheduler, self.chart, self.menus:
            each.game = self

    def screen(self, name, seconds):
        shown = pf.State(name, duration=seconds, update=self.note, then="over")
        return pf.Machine(pf.Chart(shown, pf.State("over", final=True)), name)

    def note(self, owner, *data):
        self.log.append((getattr(owner, "name", owner), *data))

    def play(self, frames):
        """What happened, as plain data."""
        self.log.clear()
        for self.frame in range(self.frame + 1, self.frame + 1 + frames):  # noqa: B020
            for each in self.scheduler, self.menus:
                each.update(0.01 + self.frame % 7 / 37)
            if self.frame % 40 == 0:
                self.brain.send(27)
            if self.frame % 55 == 0:
                self.bosses[1].brain.go("no such state")
        log, self.log[:] = list(self.log), []
        return log, [boss.brain.save() for boss in self.bosses], len(self.menus.visible)


def scenes():
    """Games at several moments, each with the part that pickle reaches first."""
    for number, frames in enumerate([0, 5, 14, 25, 41, 60, 110, 400] * 2):
        game = Game()
        game.play(frames)
        yield getattr(game, ENTRIES[(number + number // 8 * 3) % 8]), game


def write_fixture():
    assert pf.__version__ == "0.1.0"
    saves = [
        (pickle.dumps(scene, 2 + number % 4), scene[1].play(0), scene[1].play(80))
        for number, scene in enumerate(scenes())
    ]
    FIXTURE.write_bytes(zlib.compress(pickle.dumps(saves, 4), 9))
