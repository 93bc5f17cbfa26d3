# Why a request was not carried out. All is empty if it was.
string kind         # BadInput, NotFound, Ambiguous, Infeasible, Fault, Cancelled, ...
string message      # what was wrong, and what to try
int32[] candidates  # with Ambiguous, the ids that fit equally well
