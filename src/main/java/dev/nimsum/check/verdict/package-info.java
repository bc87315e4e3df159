/** Observations in, verdict out: no Spark and no clock. Start reading at Judge. */
@Internal
@NullMarked
package dev.nimsum.check.verdict;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
