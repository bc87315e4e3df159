/** The public API, with {@link dev.nimsum.game}. Every other package is {@link Internal}. */
@NullMarked
package dev.nimsum;

import org.jspecify.annotations.NullMarked;
