# For llm.yaml. The skill is that of examples/, which must be on PYTHONPATH.
skills: [own_skill]
planning: {vision: true}
