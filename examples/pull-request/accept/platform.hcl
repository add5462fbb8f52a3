# To accept a loss for the platform team, paste the block from the pull request's comment here, and give a reason.
