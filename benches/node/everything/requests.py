"""Every request over the socket."""

import random
from contextlib import closing

from everything.site import ARENA, CLOCK, EUCLID, PASSWORD, TASK, TASKS, Site, any_name
from everything.timings import Timings
from player import Player, any_move
from server import Json, Server


def names(server: Server) -> set[str]:
    """The requests that the server's schema has."""
    variants = server.get_json("/api/schema")["$defs"]["Request"]["oneOf"]
    return {variant["properties"]["type"]["const"] for variant in variants}


def time_all(server: Server, site: Site, timings: Timings, rng: random.Random) -> None:
    """Each of them at least once."""
    for part in (play, browse, have_an_account, host, teach, train, moderate):
        with closing(Player(server, token=site.token)) as regular:
            timings.add("hello", "returning", regular.last)
            with closing(Player(server, name=any_name(rng))) as guest:
                timings.add("hello", "new", guest.last)
                part(Round(server, site, timings, rng, regular, guest))


class Round:
    """The site's busiest player, and a new guest."""

    def __init__(
        self,
        server: Server,
        site: Site,
        timings: Timings,
        rng: random.Random,
        regular: Player,
        guest: Player,
    ) -> None:
        self.server, self.site, self.ask, self.rng = server, site, timings.ask, rng
        self.regular, self.guest = regular, guest


def play(it: Round) -> None:
    """Matches, from their making to a rematch."""
    ask, regular, guest = it.ask, it.regular, it.guest
    ring = {"kind": "paint_chain", "beads": 12 + 3 * it.site.count(30), "paint": 2}
    view = ask(regular, "create", game=ring, seat=0, clock=CLOCK)
    about = {"match": view["match"]}
    ask(guest, "join", **about)
    for ply, mover in enumerate((regular, guest)):
        made = any_move(ring, view["position"], it.rng)
        view = ask(mover, "move", **about, ply=ply, move=made)
    ask(guest, "chat", **about, text="Well played")
    ask(regular, "chat_history", **about)
    item = next(own for own in ask(regular, "inbox")["items"] if own["kind"] == "chat")
    ask(regular, "dismiss", id=item["id"])
    ask(guest, "resign", **about)
    ask(guest, "rematch", **about)
    ask(regular, "decline_rematch", **about)
    ask(guest, "watch", "a long match", match=it.site.long_match)
    ask(guest, "unwatch", match=it.site.long_match)

    ask(regular, "cancel", match=regular.ask({"type": "create", "game": EUCLID})["match"])
    ask(regular, "decline", match=ask(guest, "challenge", player=regular.id, game=EUCLID)["match"])
    against_bot = ask(regular, "create", "against a bot", game=ring, bot="perfect", seat=0)
    regular.ask({"type": "resign", "match": against_bot["match"]})
    fresh = {"match": regular.ask({"type": "create", "game": EUCLID})["match"]}
    ask(regular, "abort", **fresh)
    duel = ask(regular, "create", "a duel", game=EUCLID, clock=CLOCK, duel=True)
    guest.ask({"type": "join", "match": duel["match"]})
    ask(guest, "forfeit", match=duel["match"])
    ask(regular, "seek", game=EUCLID, clock=CLOCK)
    ask(regular, "unseek")
    ask(guest, "exhibit", game=EUCLID, bots=["easy", "perfect"])
    with closing(Player(it.server, engine=True)) as engine:
        ask(engine, "reside", game=EUCLID)


def browse(it: Round) -> None:
    """Lists."""
    ask, regular = it.ask, it.regular
    for kind in ("ping", "lobby", "leave_lobby", "my_matches", "my_tournaments", "redactions"):
        ask(regular, kind)
    ask(regular, "my_matches", "finished", order="ended")
    ask(regular, "blocks")
    ask(regular, "block", player=it.guest.id)
    ask(regular, "unblock", player=it.guest.id)
    ask(it.guest, "follow", tournament=it.site.tournament)
    ask(it.guest, "unfollow", tournament=it.site.tournament)


def have_an_account(it: Round) -> None:
    """From a guest to an account, and to none."""
    ask, guest, name = it.ask, it.guest, any_name(it.rng)
    ask(it.regular, "rename", name=f"Regular {it.rng.randrange(10**9)}")
    ask(guest, "register", name=name, password=PASSWORD)
    with closing(Player(it.server)) as phone:
        ask(phone, "hand_over", token=ask(phone, "sign_in", name=name, password=PASSWORD)["token"])
        ask(phone, "sign_out")
    ask(guest, "change_password", password=PASSWORD, new_password=PASSWORD * 2)
    ask(guest, "delete_account", password=PASSWORD * 2)


def host(it: Round) -> None:
    """An arena with a full field."""
    ask, regular = it.ask, it.regular
    about = {"tournament": ask(regular, "host", **ARENA)["tournament"]}
    field = [Player(it.server) for _ in range(it.site.count(40))]
    for entrant in field:
        entrant.ask({"type": "enter", **about})
    ask(it.guest, "enter", **about)
    ask(it.guest, "withdraw", **about)
    it.guest.ask({"type": "enter", **about})
    ask(regular, "remove", **about, player=it.guest.id)
    ask(regular, "begin", **about)
    ask(regular, "end", **about)
    ask(regular, "call_off", tournament=regular.ask({"type": "host", **ARENA})["tournament"])
    for entrant in field:
        entrant.close()


def teach(it: Round) -> None:
    """A lesson with the large class, and a class that is opened, filled and deleted."""
    ask, teacher, pupil, site = it.ask, it.regular, it.guest, it.site
    group: Json = {"class": site.group}
    work = {"assignment": site.assignment}
    ask(teacher, "my_classes")
    code = ask(teacher, "class", **group)["code"]
    you = ask(pupil, "enrol", code=code, name=any_name(it.rng))["you"]
    ask(pupil, "come_back", code=you["code"])
    ask(pupil, "recognise", pupils=[{"id": you["id"], "code": you["code"]}])
    ask(pupil, "class", "a pupil's", **group)
    ask(pupil, "assignment", **work)
    tried = {"match": ask(pupil, "attempt", **work, task=0)["match"]}
    ask(pupil, "hint", **tried)
    ask(pupil, "move", "the last of a task", **tried, ply=0, move={"multiple": 3})
    ask(teacher, "marks", **work)
    ask(teacher, "export_marks", **work)
    ask(teacher, "tries", **work, task=0, pupil=site.pupil)
    ask(teacher, "mistakes", **work)
    ask(teacher, "gradebook", **group)
    ask(teacher, "pupil_work", **group, pupil=site.pupil)
    ask(teacher, "export_gradebook", **group)
    question = ask(teacher, "ask", **group, game=TASK["game"])["question"]
    ask(pupil, "answer", question=question, move={"multiple": 3})
    ask(teacher, "count_votes", question=question)
    ask(teacher, "reveal", question=question)
    ask(teacher, "end_question", **group)
    ask(teacher, "change_assignment", **work, title=any_name(it.rng), tasks=[TASK] * TASKS)
    ask(teacher, "change_class", **group, title=any_name(it.rng))
    ask(teacher, "change_pupil", **group, pupil=you["id"], name=any_name(it.rng))
    ask(teacher, "remove_pupil", **group, pupil=you["id"])
    extra = ask(teacher, "assign", **group, title="Extra", tasks=[TASK] * site.count(3))
    ask(teacher, "delete_assignment", assignment=extra["assignment"])
    ask(teacher, "unfollow_class")

    opened = ask(teacher, "open_class", title="A club")
    for _ in range(site.count(30)):
        with closing(Player(it.server)) as member:
            member.ask({"type": "enrol", "code": opened["code"], "name": any_name(it.rng)})
    names = [f"{any_name(it.rng)} {number}" for number in range(site.count(15))]
    ask(teacher, "add_pupils", **{"class": opened["class"]}, names=names)
    ask(teacher, "delete_class", **{"class": opened["class"]})


def train(it: Round) -> None:
    """The ladder and puzzles."""
    ask, regular = it.ask, it.regular
    seeds = it.rng.sample(range(1 << 30), it.site.count(20))
    puzzles = [{"kind": "euclid", "difficulty": 1, "seed": seed} for seed in seeds]
    ask(it.guest, "carry_over", solved=puzzles)
    ask(it.guest, "progress")
    regular.ask({"type": "resign", "match": ask(regular, "climb", game=EUCLID)["match"]})
    start = it.server.get_json(f"/api/puzzles/euclid?difficulty=1&seed={seeds[0]}")
    moves = [{"multiple": 1}]
    ask(regular, "solve", puzzle={**puzzles[0], "seed": start["seed"]}, moves=moves)
    rush = it.server.get_json("/api/rush/paint_chain")
    answers = [question["winning_moves"][0] for question in rush["questions"]]
    ask(regular, "rush", game={"kind": "paint_chain"}, seed=rush["seed"], answers=answers)


def moderate(it: Round) -> None:
    """Reports, searches and actions."""
    ask, moderator = it.ask, it.regular
    ask(it.guest, "report", player=it.site.entrant, note="A rude name")
    ask(moderator, "players")
    for only in ("reported", "online", "restricted", "moderators"):
        ask(moderator, "players", only, only=only)
    ask(moderator, "players", "by part of a name", name=any_name(it.rng)[:5])
    ask(moderator, "players", "by number", name=f"Guest {it.rng.randint(1_000, 9_999)}")
    name = it.guest.ask({"type": "rename", "name": any_name(it.rng)})["player"]["name"]
    ask(moderator, "moderate", "remove a name", player=it.guest.id, action="remove_name", name=name)
    ask(moderator, "moderate", "ban", player=it.guest.id, action="ban")
    ask(moderator, "actions")
    ask(moderator, "site_status")
