def applies(a,b): return False
