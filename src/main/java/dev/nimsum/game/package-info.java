/** Nim and other heap games: who wins, and how. Needs only the JDK. Start at {@link Game}. */
@NullMarked
package dev.nimsum.game;

import org.jspecify.annotations.NullMarked;
