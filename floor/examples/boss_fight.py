"""A boss fight in the terminal: wind-ups, stun windows and three phases. The hero strikes once a second."""

import pathfind as pf


class Boss:
    def __init__(self) -> None:
        self.health = 100

    def wound(self, damage: int) -> None:
        self.health -= damage

    def can_fly(self) -> bool:
        return self.health > 20


# What every boss has. Each one replaces "choose" and adds its own attacks.
ANY_BOSS = pf.Chart(
    pf.State("intro", duration=1.5, then="choose"),
    pf.State("choose"),
    pf.State("recoil", duration=0.4, then="choose"),
    pf.State("roar", duration=1.0, then="choose"),
    pf.State("dead", final=True),
    when=[(lambda boss: boss.health <= 0, "dead")],
)

DRAGON = ANY_BOSS.extend(
    pf.State(
        "choose",
        then=pf.Pattern(
            ["swipe", "slam"],
            by=lambda boss: boss.health,
            phases={60: ["dive", "slam"], 30: [(Boss.can_fly, "dive"), "slam"]},
            on_phase="roar",
            substitute="swipe",
        ),
    ),
    pf.State("swipe", duration=0.8, then="choose"),
    pf.State("dive", duration=1.2, then="choose"),
    pf.State(
        "slam",
        pf.State("wind up", duration=1.0, then="stunned", tags="windup"),
        pf.State("stunned", duration=1.0, then="choose", on={"hit": pf.Go("recoil", action=Boss.wound)}),
    ),
)


def main() -> None:
    brain = DRAGON.start(Boss(), scales={"windup": 0.7})  # hard mode: shorter warnings
    frame = 0

    @brain.listen
    def narrate(boss: Boss, old: str, new: str | None) -> None:
        if new not in ("choose", None):
            print(f"{frame / 60:5.1f} s   health {boss.health:3}   phase {brain.phase}   {new}")

    while not brain.finished:
        frame += 1
        brain.update(1 / 60)
        if frame % 60 == 0:
            brain.send("hit", 20)
    print("The dragon is beaten.")


if __name__ == "__main__":
    main()
