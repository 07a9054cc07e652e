"""Pieces of real games, each written as a game would write it."""

from types import SimpleNamespace

import pytest

from pathfind import Chart, Go, Machine, Pattern, Scheduler, Stack, State, Turn


def history(machine):
    seen = []
    machine.listen(lambda owner, old, new: seen.append(new))
    return seen


def play(clock, seconds, fps=60):
    for _ in range(round(seconds * fps)):
        clock.update(1 / fps)


def test_platformer_animation():
    chart = Chart(
        *(State(name) for name in ("idle", "run", "jump", "attack", "hurt", "victory")),
        when=[
            (lambda hero: hero.won, "victory"),
            (lambda hero: hero.hurt, "hurt"),
            (lambda hero: hero.attacking, "attack"),
            (lambda hero: hero.airborne, "jump"),
            (lambda hero: hero.speed, "walk"),
            "idle",
        ],
        aliases={"walk": "run"},
        fallback="idle",
    )
    hero = SimpleNamespace(won=False, hurt=False, attacking=False, airborne=False, speed=3)
    sprite = chart.start(hero)
    sprite.update(0)
    play(sprite, 0.5)
    assert (sprite.state, sprite.time) == ("run", 0.5)
    hero.airborne = hero.hurt = True
    sprite.update(0.1)
    assert (sprite.state, sprite.time) == ("hurt", 0)
    hero.hurt = False
    sprite.update(0.1)
    assert sprite.state == "jump"
    hero.airborne = hero.speed = False
    sprite.update(0.1)
    assert sprite.state == "idle"
    assert (chart.resolve("walk"), chart.resolve("swim")) == ("run", "idle")


class Player:
    def __init__(self):
        self.health, self.lives, self.x, self.checkpoint = 3, 2, 0, 0

    def is_fatal(self, damage):
        return damage >= self.health

    def wound(self, damage):
        self.health -= damage

    def mark(self, x):
        self.checkpoint = x

    def lose_life(self):
        self.lives -= 1

    def respawn(self):
        self.health, self.x = 3, self.checkpoint


def test_player_life():
    chart = Chart(
        State(
            "alive",
            State("normal", on={"hit": [(Player.is_fatal, "dying"), Go("blinking", action=Player.wound)]}),
            State("blinking", duration=1.5, then="normal", tags="invulnerable"),
            on={"fall": "dying", "checkpoint": Player.mark},
        ),
        State(
            "dying",
            enter=Player.lose_life,
            duration=1,
            then=[Go("blinking", guard=lambda player: player.lives, action=Player.respawn), "game over"],
        ),
        State("game over", final=True),
    )
    player = Player()
    life = chart.start(player)
    life.send("checkpoint", 40)
    assert life.send("hit", 1) and not life.send("hit", 1)
    assert player.health == 2 and "invulnerable" in life.tags
    life.send("fall")
    life.update(1.25)
    assert (life.states, life.time, player.x, player.health) == (("alive", "blinking"), 0.25, 40, 3)
    life.update(2)
    life.send("hit", 5)
    life.update(1)
    assert life.finished and life.result == "game over"


BOSS = Chart(
    State("intro", duration=1, then="choose"),
    State("choose"),
    State("roar", duration=1, then="choose"),
    State("recoil", duration=0.25, then="choose"),
    State("dead", final=True),
    when=[(lambda boss: boss.health <= 0, "dead")],
)


@pytest.mark.parametrize("fps", [1, 30, 144])
def test_three_phase_boss(fps):
    chart = BOSS.extend(
        State(
            "choose",
            then=Pattern(
                ["slam", "swipe"],
                by=lambda boss: boss.health,
                phases={60: [Go("dive", guard=lambda boss: boss.wings), "slam"], 30: ["slam"]},
                on_phase="roar",
                substitute="swipe",
            ),
        ),
        State(
            "slam",
            State("raise", duration=1, then="stunned", tags="windup"),
            State("stunned", duration=0.5, then="choose", tags="vulnerable", on={"hit": "recoil"}),
        ),
        State("swipe", duration=1, then="choose"),
        State("dive", duration=1, then="choose"),
    )
    boss = SimpleNamespace(health=100, wings=False)
    brain = chart.start(boss, scales={"windup": 0.5})
    seen = history(brain)
    play(brain, 2, fps)
    assert not brain.send("hit")
    boss.health = 50
    play(brain, 3, fps)
    boss.health = 10
    brain.update(0.75)
    assert "vulnerable" in brain.tags and brain.send("hit")
    brain.update(0.5)
    assert brain.phase == 2
    boss.health = 0
    brain.update(0.1)
    moves = " ".join(name for name in seen if name not in ("choose", None))
    assert moves == "raise stunned swipe roar swipe raise stunned recoil roar dead"


@pytest.mark.parametrize("fps", [1, 60])
def test_three_bosses_share_a_turn(fps):
    attacks = []
    chart = Chart(
        State("wait", then="attack"),
        State("attack", turn=True, enter=attacks.append, duration=0.75, then="wait"),
        State("dead", final=True),
        on={"die": "dead"},
    )
    turn, fight = Turn(), Scheduler()
    a, b, c = (fight.add(chart.start(name, turn=turn)) for name in "abc")
    play(fight, 4, fps)
    assert "".join(attacks) == "abcabc" and c.time == 0.25
    a.send("die")  # next in line
    c.send("die")  # in the middle of its attack
    assert turn.holder is b
    play(fight, 1, fps)
    assert "".join(attacks) == "abcabcbb"


def test_battle_ends_from_its_own_enter():
    log = []

    def begin(battle):
        battle.machine.finish("won")
        battle.machine.finish("lost")
        log.append("entered")

    field = Chart(State("field", on={"uncovered": lambda _, result: log.append(result)}))
    scenes = Stack(Machine(field))
    battle = SimpleNamespace()
    battle.machine = Machine(Chart(State("fight", enter=begin, exit=lambda _: log.append("left"))), battle)
    scenes.push(battle.machine)
    assert log == ["entered", "left", "won"] and scenes.state == "field"


def test_quiz_comic_and_card():
    scenes, scores = Stack(), []
    card = Chart(
        State(
            "card",
            State("whole", on={"tap": "zoom"}),
            State("zoom", on={"back": "whole"}),
            on={"back": lambda _: scenes.pop()},
        )
    )
    quiz = Chart(State("question", grace=0.5, on={"tap": lambda _: scenes.pop(10)}))
    comic = Chart(
        State("panel 1", duration=2, then="panel 2"),
        State("panel 2", on={"tap": lambda _: scenes.replace(Machine(quiz))}),
    )
    scenes.push(Machine(Chart(State("map", on={"uncovered": lambda _, score: scores.append(score)}))))
    story = scenes.push(Machine(comic))
    scenes.update(1)

    scenes.push(Machine(card), overlay=True)
    scenes.send("tap")
    scenes.update(5)
    assert [scene.state for scene in scenes.visible] == ["panel 1", "zoom"] and story.time == 1
    scenes.send("back")
    scenes.send("back")

    scenes.update(1)
    scenes.send("tap")
    scenes.send("tap")  # a double tap must not answer the question
    assert scenes.state == "question"
    scenes.update(0.5)
    scenes.send("tap")
    assert scenes.state == "map" and scores == [10]


def test_audio():
    volumes = []
    audio = Chart(
        State("locked", on={"gesture": "running"}),
        State(
            "running",
            State("full", enter=lambda out: out.append(1)),
            State("ducked", enter=lambda out: out.append(0.3), then="full"),
            on={"speech": Go("ducked", duration=lambda out, seconds: seconds), "hide": "suspended"},
            exit=lambda out: out.append(0),
        ),
        State("suspended", on={"show": "running"}),
    ).start(volumes)
    assert not audio.send("show") and not audio.send("speech", 2)
    audio.send("gesture")
    audio.send("speech", 2)
    audio.update(2)
    audio.send("speech", 2)
    audio.send("hide")
    audio.send("show")
    assert volumes == [1, 0.3, 1, 0.3, 0, 1]


def test_gate_with_a_retry_cooldown():
    gate = Chart(
        State("shut", on={"try": "asking"}),
        State("asking", cooldown=3, on={"answer": [(lambda _, word: word == "friend", "open"), "shut"]}),
        State("open", final=True),
    ).start()
    gate.send("try")
    gate.send("answer", "foe")
    gate.update(2)
    assert not gate.send("try") and gate.cooldown("asking") == 1
    gate.update(1)
    assert gate.send("try") and gate.send("answer", "friend") and gate.finished


@pytest.mark.parametrize(("first", "outcome"), [("load", "ready"), ("error", "failed"), ("stall", "failed")])
def test_image_loads_or_fails_once(first, outcome):
    image = Chart(
        State("loading", on={"load": "ready", "error": "failed"}, duration=10, then="failed"),
        State("ready", final=True),
        State("failed", final=True),
    ).start()
    seen = history(image)
    image.send(first)
    image.update(10)
    image.send("load")
    image.send("error")
    image.go("loading")
    image.finish("again")
    assert seen == [outcome, None] and image.result == outcome
