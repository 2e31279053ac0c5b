"""The type of most of our numbers."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
