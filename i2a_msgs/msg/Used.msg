string motion
uint32 sam_calls
uint32 clip_calls
