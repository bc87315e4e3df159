/** Sweeps, their statistics, and forecasts. */
@Internal
@NullMarked
package dev.nimsum.scale;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
