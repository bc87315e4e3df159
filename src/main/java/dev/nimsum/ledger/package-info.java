/** The finished ranges of a run, kept so that it can resume. */
@Internal
@NullMarked
package dev.nimsum.ledger;

import dev.nimsum.Internal;
import org.jspecify.annotations.NullMarked;
