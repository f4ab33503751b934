/* A game's own state manager, under names that give nothing away. */
#pragma once

void stage_prepare(void);
void raise_curtain(const char* scene);
/* The scene begins at the next stage_advance(). */
void book_scene(const char* scene);
void stage_advance(void);
