"""Players who pause, resume and ask for more time, at moments that the seed picks."""

from random import Random

from tests.simulation.world import TIMERS


def use_the_clock(world, seed):
    """From now on. A pause may outlast a grace, but an honest player ends it before long."""
    random = Random(f"pauses {seed}")

    def awake():
        return [process for process in world.up if not process.is_asleep]

    def ask():
        for process in random.sample(awake(), min(len(awake()), 1)):
            process.node.pause(True) if random.random() < 0.4 else process.node.ask_more_time()
            process.work()
        world.clock.after(random.expovariate(1 / 2), ask)

    def resume():
        honest = [process for process in awake() if process.is_honest]
        for process in random.sample(honest, min(len(honest), 1)):
            process.node.pause(False)
            process.work()
        world.clock.after(random.uniform(0, random.choice((0.2, 0.2, 2)) * TIMERS.grace), resume)

    ask()
    resume()
