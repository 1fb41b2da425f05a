"""Tree-based genetic programming in DEAP on one table."""

import operator
import random
import time

from deap import algorithms, base, creator, gp, tools
from lithos_run import Run

POPULATION = 1000

creator.create("Error", base.Fitness, weights=(-1,))
creator.create("Tree", gp.PrimitiveTree, fitness=creator.Error)


def choose(condition: int, yes: int, no: int) -> int:
    return yes if condition else no


def divide(x: int, y: int) -> int:
    return x // y if y else x


def search(rows: list[list[int]], seed: int, seconds: float) -> Run:
    """Searches for the last column until it is found or `seconds` have passed."""
    cases = [(row[:-1], row[-1]) for row in rows]
    primitives = gp.PrimitiveSet("main", len(rows[0]) - 1)
    if all(target in (0, 1) for _, target in cases):
        for function in (operator.and_, operator.or_, operator.xor):
            primitives.addPrimitive(function, 2)
        primitives.addPrimitive(operator.not_, 1)
        primitives.addPrimitive(choose, 3)
    else:
        for function in (operator.add, operator.sub, operator.mul, divide):
            primitives.addPrimitive(function, 2)
    primitives.addTerminal(0)
    primitives.addTerminal(1)

    toolbox = base.Toolbox()
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("subtree", gp.genGrow, min_=0, max_=2)
    toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=primitives)
    for variation in ("mate", "mutate"):
        toolbox.decorate(variation, gp.staticLimit(operator.attrgetter("height"), 17))

    random.seed(seed)
    started, scored = time.process_time(), 0
    population = [creator.Tree(gp.genHalfAndHalf(primitives, 2, 4)) for _ in range(POPULATION)]
    while True:
        for tree in population:
            if not tree.fitness.valid:
                program = gp.compile(tree, primitives)
                error = sum(abs(program(*inputs) - target) for inputs, target in cases)
                tree.fitness.values = (min(error, 10**18),)
                scored += len(cases)
        best = tools.selBest(population, 1)[0]
        solved, spent = best.fitness.values == (0,), time.process_time() - started
        if solved or spent > seconds:
            return Run(spent, scored, solved, len(best), None)
        population = algorithms.varAnd(tools.selTournament(population, POPULATION, 7), toolbox, 0.8, 0.1)
