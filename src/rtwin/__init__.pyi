# Written by tools/exports.py.
from rtwin import lectures as lectures
from rtwin.core.arrays import RArray as RArray
from rtwin.core.conditions import RError as RError
from rtwin.core.conditions import RWarning as RWarning
from rtwin.core.lists import RList as RList
from rtwin.core.missing import NA as NA
from rtwin.core.options import options as options
from rtwin.core.options import getOption as getOption
from rtwin.random.seeds import set_seed as set_seed
from rtwin.random.seeds import random_seed as random_seed
from rtwin.random.seeds import set_random_seed as set_random_seed
__all__ = ['RArray', 'RError', 'RWarning', 'RList', 'NA', 'options', 'getOption', 'set_seed', 'random_seed', 'set_random_seed']
