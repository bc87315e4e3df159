/**
 * What every layer uses: time, threads, figures in words, exit codes and the refusal of bad input.
 */
@Internal
@NullMarked
package dev.nimsum.base;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
