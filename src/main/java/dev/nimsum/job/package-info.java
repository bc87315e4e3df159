/** The Spark job, its checks and its result. Start reading at CountJob. */
@Internal
@NullMarked
package dev.nimsum.job;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
