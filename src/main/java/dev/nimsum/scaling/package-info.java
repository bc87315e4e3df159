/** Scaling sweeps: trials, statistics, models and forecasts. */
@Internal
@NullMarked
package dev.nimsum.scaling;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
