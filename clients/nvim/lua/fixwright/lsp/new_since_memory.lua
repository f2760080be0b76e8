-- Remembers, for each repository, the revision whose findings are hidden, so that a restart keeps the choice.
local M = {}

---Each repository has its own file, so that two running editors do not overwrite each other's choices.
---@param root string
---@return string
local function file_of(root)
  return vim.fs.joinpath(vim.fn.stdpath('state'), 'fixwright', 'new-since', vim.fn.sha256(root))
end

---@param root string
---@return string? revision
function M.get(root)
  local is_read, lines = pcall(vim.fn.readfile, file_of(root))
  return is_read and lines[1] or nil
end

---@param root string
---@param revision? string Without one, the choice is forgotten.
function M.set(root, revision)
  local file = file_of(root)
  if revision then
    vim.fn.mkdir(vim.fs.dirname(file), 'p')
    vim.fn.writefile({ revision }, file)
  else
    vim.fn.delete(file)
  end
end

return M
