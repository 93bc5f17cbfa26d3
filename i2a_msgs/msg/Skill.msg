# One move of one object.
string PICK_PLACE = "pick_place"
string PUSH = "push"

string kind
SceneObject source
geometry_msgs/Point to  # where its centre goes; a push ignores z
float64 turn            # radians, counter-clockwise from above
int32 onto              # the id of the object that receives it; 0 for the table or a named place
uint32 attempt          # how often this move has failed; a retry takes another grasp
